// Package handmade has resources as a maintainer might write them, each lacking a feature.
package handmade

import (
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

type Registration struct{}

func (Registration) Name() string {
	return "Handmade"
}

func (Registration) WebsiteCategories() []string {
	return []string{"Handmade"}
}

func (Registration) Resources() []sdk.Resource {
	return []sdk.Resource{AccountResource{}, DoorResource{}}
}

func (Registration) SupportedResources() map[string]*pluginsdk.Resource {
	return map[string]*pluginsdk.Resource{
		"azurerm_handmade_namespace":     resourceNamespace(),
		"azurerm_handmade_namespace_key": resourceNamespaceKey(),
		"azurerm_handmade_profile":       resourceProfile(),
	}
}
