package execution

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// DescribeChannels gives each channel in words, such as "fifo lossy network of capacity 2". The first is the network.
func DescribeChannels(channels []*machine.Channel) []string {
	var descriptions []string
	for i, channel := range channels {
		words := channel.Order.String()
		if channel.Lossy {
			words += " lossy"
		}
		if channel.Duplicating {
			words += " duplicating"
		}
		if i == 0 {
			words += " network"
		} else {
			words += " channel " + channel.Name
		}
		if channel.Bounded() {
			words += fmt.Sprintf(" of capacity %d", channel.Capacity)
		}
		descriptions = append(descriptions, words)
	}
	return descriptions
}
