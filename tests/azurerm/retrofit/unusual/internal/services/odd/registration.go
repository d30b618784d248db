// Package odd has resources whose code or SDK is of a less common shape. They are compiled and never run.
package odd

import (
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

type Registration struct{}

func (Registration) SupportedResources() map[string]*pluginsdk.Resource {
	return map[string]*pluginsdk.Resource{
		"azurerm_odd_endpoint": resourceEndpoint(),
		"azurerm_odd_rule":     resourceRule(),
		"azurerm_odd_schema":   resourceSchema(),
		"azurerm_odd_snapshot": resourceSnapshot(),
	}
}

func (Registration) DataSources() []sdk.DataSource {
	return []sdk.DataSource{}
}
