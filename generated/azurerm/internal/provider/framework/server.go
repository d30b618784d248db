// Package framework stands in for the provider's plugin framework half, which serves the List resources.
package framework

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	azurerm "github.com/hashicorp/terraform-provider-azurerm/internal/provider"
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
)

// NewServer joins the two halves.
func NewServer(ctx context.Context) (tfprotov5.ProviderServer, error) {
	return tf5muxserver.NewMuxServer(ctx, azurerm.AzureProvider().GRPCProvider, providerserver.NewProtocol5(listProvider{}))
}

func ProtoV5ProviderFactoriesInit(ctx context.Context, name string) map[string]func() (tfprotov5.ProviderServer, error) {
	return map[string]func() (tfprotov5.ProviderServer, error){
		name: func() (tfprotov5.ProviderServer, error) { return NewServer(ctx) },
	}
}

type listProvider struct{}

func (listProvider) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "azurerm"
}

func (listProvider) Schema(_ context.Context, _ provider.SchemaRequest, response *provider.SchemaResponse) {
	response.Schema.Blocks = map[string]schema.Block{"features": schema.ListNestedBlock{}}
}

func (listProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (listProvider) DataSources(context.Context) []func() datasource.DataSource {
	return nil
}

func (listProvider) Resources(context.Context) []func() resource.Resource {
	return nil
}

func (listProvider) ListResources(context.Context) (all []func() list.ListResource) {
	for _, service := range azurerm.SupportedFrameworkServices() {
		for _, wrapped := range service.ListResources() {
			all = append(all, func() list.ListResource { return listResource{wrapped} })
		}
	}
	return all
}

type listResource struct {
	sdk.FrameworkListWrappedResource
}

func (l listResource) ListResourceConfigSchema(ctx context.Context, request list.ListResourceSchemaRequest, response *list.ListResourceSchemaResponse) {
	if custom, ok := l.FrameworkListWrappedResource.(sdk.FrameworkListWrappedResourceWithConfig); ok {
		custom.ListResourceConfigSchema(ctx, request, response)
		return
	}

	optional := listschema.StringAttribute{Optional: true}
	response.Schema.Attributes = map[string]listschema.Attribute{"resource_group_name": optional, "subscription_id": optional}
}

func (l listResource) RawV5Schemas(ctx context.Context, _ list.RawV5SchemaRequest, response *list.RawV5SchemaResponse) {
	response.ProtoV5Schema = l.ResourceFunc().ProtoSchema(ctx)()
	response.ProtoV5IdentitySchema = l.ResourceFunc().ProtoIdentitySchema(ctx)()
}

func (l listResource) List(ctx context.Context, request list.ListRequest, stream *list.ListResultsStream) {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()

	client, err := clients.Connect(ctx)
	if err != nil {
		sdk.SetResponseErrorDiagnostic(stream, "connecting", err)
		return
	}

	l.FrameworkListWrappedResource.List(ctx, request, stream, sdk.ResourceMetadata{Client: client, SubscriptionId: client.Account.SubscriptionId})
}
