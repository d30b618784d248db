package sdk

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

// WrappedResource turns a typed resource into one that the plugin SDK can serve.
func WrappedResource(resource Resource) *pluginsdk.Resource {
	wrapped := &schema.Resource{
		Schema:        resource.Arguments(),
		CreateContext: run(resource.Create(), resource.Read()),
		ReadContext:   run(resource.Read()),
		DeleteContext: run(resource.Delete()),
		Importer:      &schema.ResourceImporter{StateContext: importer(resource)},
	}
	maps.Copy(wrapped.Schema, resource.Attributes())

	if updatable, ok := resource.(ResourceWithUpdate); ok {
		wrapped.UpdateContext = run(updatable.Update(), resource.Read())
	}

	if customized, ok := resource.(ResourceWithCustomizeDiff); ok {
		wrapped.CustomizeDiff = func(ctx context.Context, diff *schema.ResourceDiff, client interface{}) error {
			return customized.CustomizeDiff().Func(ctx, ResourceMetaData{Client: client.(*clients.Client), ResourceDiff: diff})
		}
	}

	if identified, ok := resource.(ResourceWithIdentity); ok {
		attributes := map[string]*schema.Schema{}
		for _, name := range identityAttributes(identified) {
			attributes[name] = &schema.Schema{Type: schema.TypeString, RequiredForImport: true}
		}
		wrapped.Identity = &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema { return attributes }}
	}

	return wrapped
}

// WrappedDataSource does the same for a data source.
func WrappedDataSource(source DataSource) *pluginsdk.Resource {
	wrapped := &schema.Resource{Schema: source.Arguments(), ReadContext: run(source.Read())}
	maps.Copy(wrapped.Schema, source.Attributes())
	return wrapped
}

func run(steps ...ResourceFunc) func(context.Context, *schema.ResourceData, interface{}) diag.Diagnostics {
	return func(ctx context.Context, data *schema.ResourceData, client interface{}) diag.Diagnostics {
		for _, step := range steps {
			if err := step.Func(ctx, ResourceMetaData{Client: client.(*clients.Client), ResourceData: data}); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

func identityAttributes(resource ResourceWithIdentity) map[string]string {
	if overridden, ok := resource.(ResourceWithIdentityTypeOverride); ok {
		return pluginsdk.IdentityAttributes(resource.Identity(), overridden.IdentityType())
	}
	return pluginsdk.IdentityAttributes(resource.Identity())
}

func importer(resource Resource) schema.StateContextFunc {
	return func(_ context.Context, data *schema.ResourceData, _ interface{}) ([]*schema.ResourceData, error) {
		if identified, ok := resource.(ResourceWithIdentity); ok && data.Id() == "" {
			identity, err := data.Identity()
			if err != nil {
				return nil, err
			}
			data.SetId(idOf(identified, identity))
		}

		if _, problems := resource.IDValidationFunc()(data.Id(), "id"); len(problems) > 0 {
			return nil, fmt.Errorf("importing %s: %w", data.Id(), problems[0])
		}
		return []*schema.ResourceData{data}, nil
	}
}

func idOf(resource ResourceWithIdentity, identity *schema.IdentityData) string {
	attributes := identityAttributes(resource)
	parts := []string{""}
	for _, segment := range resource.Identity().Segments() {
		if segment.FixedValue != nil {
			parts = append(parts, *segment.FixedValue)
		} else {
			parts = append(parts, identity.Get(attributes[segment.Name]).(string))
		}
	}
	return strings.Join(parts, "/")
}
