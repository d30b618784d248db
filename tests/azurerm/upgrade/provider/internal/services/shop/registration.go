package shop

import (
	"example.com/provider/internal/tf/pluginsdk"
)

type Data interface {
	Get(key string) interface{}
	Set(key string, value interface{})
}

type Registration struct{}

func (r Registration) SupportedDataSources() map[string]*pluginsdk.Resource {
	return map[string]*pluginsdk.Resource{
		"azurerm_cart": dataSourceCart(),
	}
}

func (r Registration) SupportedResources() map[string]*pluginsdk.Resource {
	return map[string]*pluginsdk.Resource{
		"azurerm_cart": resourceCart(),
	}
}
