package main

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// A number on the command line is read as the number that was meant, or it is refused.

var (
	// A comma sets off thousands, or lakhs and crores as in 10,00,000, and nothing else.
	groupedNumber = regexp.MustCompile(`^\+?[1-9](\d{0,2}(,\d{3})*|\d?(,\d\d)+),\d{3}([^,\d][^,]*)?$`)
	// Programmers group digits in any way with underscores.
	underscoredNumber = regexp.MustCompile(`^\+?\d+(_\d+)+$`)
	// In much of the world, 5.000 is five thousand.
	pointedThousands = regexp.MustCompile(`^\+?[1-9]\d{0,2}(\.\d{3})+$`)
	decimalNumber    = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
)

var errTooLarge = errors.New("the number is too large")

// withoutGrouping removes the underscores from a number, or the commas from one that a unit may follow.
func withoutGrouping(text string) (string, error) {
	if underscoredNumber.MatchString(text) {
		return strings.ReplaceAll(text, "_", ""), nil
	}
	if strings.Contains(text, ",") && !groupedNumber.MatchString(text) {
		return "", errors.New("give one number, in which a comma can only set off thousands, as in 1,000,000")
	}
	return strings.ReplaceAll(text, ",", ""), nil
}

// parseWhole reads a whole number that is least or more, such as 5000000, 5,000,000 or 5e6.
func parseWhole(text string, least int64) (*big.Int, error) {
	if pointedThousands.MatchString(text) {
		return nil, errors.New("a point does not set off thousands; use commas, or nothing")
	}
	plain, err := withoutGrouping(text)
	if err != nil {
		return nil, err
	}
	if decimalNumber.MatchString(plain) {
		number, ok := new(big.Rat).SetString(plain)
		if ok && number.IsInt() && number.Num().Cmp(big.NewInt(least)) >= 0 {
			return number.Num(), nil
		}
	}
	return nil, fmt.Errorf("use a whole number, %d or more", least)
}

// maxCount is the largest whole number that every reader of JSON takes exactly.
const maxCount = 1 << 53

func parseCount[N int | int64](text string, least N) (N, error) {
	number, err := parseWhole(text, int64(least))
	if err != nil {
		return 0, err
	}
	count := N(number.Int64())
	if !number.IsInt64() || number.Int64() > maxCount || int64(count) != number.Int64() {
		return 0, errTooLarge
	}
	return count, nil
}

// parseSeed also takes Go's notation, such as 0xbeef. A leading zero does not make a seed octal.
func parseSeed(text string) (uint64, error) {
	if seed, err := strconv.ParseUint(text, 0, 64); err == nil && !decimalNumber.MatchString(text) {
		return seed, nil
	}
	number, err := parseWhole(text, 0)
	if err != nil {
		return 0, err
	}
	if !number.IsUint64() {
		return 0, errTooLarge
	}
	return number.Uint64(), nil
}

func parseBytes(text string) (int64, error) {
	plain, err := withoutGrouping(text)
	if err != nil {
		return 0, errors.New("a comma can only set off thousands; write a fraction with a point, as in 1.5GiB")
	}
	size, err := humanize.ParseBytes(plain)
	if err != nil || size == 0 || size > math.MaxInt64 {
		return 0, errors.New("use a size such as 512MiB or 4GiB")
	}
	return int64(size), nil
}

// parseSizes reads a number of nodes, or a range of them.
func parseSizes(text string) (least, most int, err error) {
	first, second, isRange := strings.Cut(text, "..")
	if !isRange {
		second = first
	}
	least, leastErr := strconv.Atoi(strings.TrimSpace(first))
	most, mostErr := strconv.Atoi(strings.TrimSpace(second))
	switch {
	case errors.Is(leastErr, strconv.ErrSyntax) || errors.Is(mostErr, strconv.ErrSyntax):
		return 0, 0, errors.New("use a number such as 4, or a range such as 2..5")
	case min(least, most) < 1 || max(least, most) > topology.MaxNodes:
		return 0, 0, fmt.Errorf("an instance has from 1 to %d nodes", topology.MaxNodes)
	case least > most:
		return 0, 0, errors.New("the range is empty; put the smaller size first")
	}
	return least, most, nil
}

// parsePercent reads a share such as 90 or 87.5%.
func parsePercent(text string) (float64, error) {
	number, marked := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if err != nil || !decimalNumber.MatchString(number) || percent < 0 || percent > 100 {
		return 0, errors.New("use a percentage from 0 to 100, such as 90 or 87.5")
	}
	if !marked && 0 < percent && percent <= 1 {
		return 0, fmt.Errorf("this could be a fraction or a percentage; write %.4g%% or %s%%", 100*percent, number)
	}
	return percent, nil
}
