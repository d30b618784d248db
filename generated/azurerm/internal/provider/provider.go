// Package provider stands in for the provider's plugin SDK half. armsmith adds each service to services.go.
package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
)

type untypedService interface {
	SupportedResources() map[string]*schema.Resource
}

func AzureProvider() *schema.Provider {
	resources := map[string]*schema.Resource{}
	dataSources := map[string]*schema.Resource{}
	for _, service := range SupportedTypedServices() {
		for _, resource := range service.Resources() {
			resources[resource.ResourceType()] = sdk.WrappedResource(resource)
		}
		for _, source := range service.DataSources() {
			dataSources[source.ResourceType()] = sdk.WrappedDataSource(source)
		}
		if untyped, ok := service.(untypedService); ok {
			maps.Copy(resources, untyped.SupportedResources())
		}
	}

	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"features": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{}},
		},
		DataSourcesMap: dataSources,
		ResourcesMap:   resources,
		ConfigureContextFunc: func(ctx context.Context, _ *schema.ResourceData) (interface{}, diag.Diagnostics) {
			client, err := clients.Connect(ctx)
			return client, diag.FromErr(err)
		},
	}
}
