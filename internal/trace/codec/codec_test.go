package codec_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
)

func TestTheFileHoldsRolesChannelsAndFaults(t *testing.T) {
	file := gjson.Parse(tracetest.Render(t, tracetest.Sample(t, "shop"), "json"))
	const order = `{"kind":"order","from":"buyer1","to":"till","fields":{"item":2}}`
	for path, want := range map[string]string{
		"instance.roles":            `[{"name":"till","nodes":["till"]},{"name":"buyer","nodes":["buyer1","buyer2"]}]`,
		"instance.channels.0":       `{"name":"network","order":"fifo","lossy":true,"duplicating":true,"capacity":1,"kinds":["order"]}`,
		"instance.constants":        `{"ITEMS":[2,3]}`,
		"instance.crash":            `1`,
		`instance.types.till\.busy`: `"bool"`,
		"initial.nodes":             `[{"busy":false,"closed":false},{"busy":0,"wish":2},{"busy":0,"wish":2}]`,
		"initial.globals":           `{"sales":0,"stock":3}`,
		"steps.0.events":            `[{"name":"ordered","node":"buyer1","fields":[{"name":"item","value":2}]}]`,
		"steps.1.turned_away":       `[` + order + `]`,
		"steps.3.kind":              `"drop"`,
		"steps.5.kept":              `true`,
		"steps.6.state.down":        `["till"]`,
		"steps.7.discarded.0":       order,
	} {
		assert.JSONEq(t, want, file.Get(path).Raw, path)
	}
	assert.False(t, file.Get("steps.1.sent").Exists())
}
