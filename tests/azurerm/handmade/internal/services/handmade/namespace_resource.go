package handmade

import (
	"context"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonschema"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/tags"
	"github.com/hashicorp/go-azure-sdk/resource-manager/eventhub/2024-01-01/namespaces"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/validation"
)

func resourceNamespace() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceNamespaceCreate,
		Read:   resourceNamespaceRead,
		Update: resourceNamespaceUpdate,
		Delete: resourceNamespaceDelete,

		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},

		Schema: map[string]*pluginsdk.Schema{
			"resource_group_name": commonschema.ResourceGroupName(),

			"sku": skuSchema(),

			"tags": commonschema.Tags(),
		},
	}
}

func skuSchema() *pluginsdk.Schema {
	return &pluginsdk.Schema{
		Type:     pluginsdk.TypeList,
		Required: true,
		MaxItems: 1,
		Elem: &pluginsdk.Resource{
			Schema: map[string]*pluginsdk.Schema{
				"name": {
					Type:         pluginsdk.TypeString,
					Required:     true,
					ValidateFunc: validation.StringInSlice([]string{string(namespaces.SkuNameStandard)}, false),
				},
			},
		},
	}
}

func resourceNamespaceCreate(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Handmade.Namespaces
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id := namespaces.NewNamespaceID(meta.(*clients.Client).Account.SubscriptionId, d.Get("resource_group_name").(string), "untyped-hubs")
	payload := namespaces.EHNamespace{
		Location: pointer.To("westeurope"),
		Sku:      expandSku(d.Get("sku").([]interface{})),
		Tags:     tags.Expand(d.Get("tags").(map[string]interface{})),
	}
	if err := client.CreateOrUpdateThenPoll(ctx, id, payload); err != nil {
		return err
	}

	d.SetId(id.ID())
	return resourceNamespaceRead(d, meta)
}

func resourceNamespaceRead(d *pluginsdk.ResourceData, meta interface{}) (err error) {
	client := meta.(*clients.Client).Handmade.Namespaces
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id, err := namespaces.ParseNamespaceID(d.Id())
	if err != nil {
		return err
	}

	resp, err := client.Get(ctx, *id)
	if err != nil {
		return err
	}

	d.Set("resource_group_name", id.ResourceGroupName)

	if model := resp.Model; model != nil {
		if err := d.Set("sku", flattenSku(model.Sku)); err != nil {
			return err
		}

		return tags.FlattenAndSet(d, model.Tags)
	}

	return nil
}

func resourceNamespaceUpdate(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Handmade.Namespaces
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	if !d.HasChanges("sku", "tags") {
		return nil
	}

	id, err := namespaces.ParseNamespaceID(d.Id())
	if err != nil {
		return err
	}

	existing, err := client.Get(ctx, *id)
	if err != nil {
		return err
	}

	payload := *existing.Model
	payload.Identity = nil

	if d.HasChange("sku.0.name") {
		payload.Sku = expandSku(d.Get("sku").([]interface{}))
	}

	if d.HasChange("tags") {
		payload.Tags = tags.Expand(d.Get("tags").(map[string]interface{}))
	}

	if err := client.CreateOrUpdateThenPoll(ctx, *id, payload); err != nil {
		return err
	}

	return resourceNamespaceRead(d, meta)
}

func resourceNamespaceDelete(d *pluginsdk.ResourceData, meta interface{}) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id, err := namespaces.ParseNamespaceID(d.Id())
	if err != nil {
		return err
	}

	return meta.(*clients.Client).Handmade.Namespaces.DeleteThenPoll(ctx, *id)
}

func expandSku(input []interface{}) *namespaces.Sku {
	raw := input[0].(map[string]interface{})

	return &namespaces.Sku{
		Name: namespaces.SkuName(raw["name"].(string)),
	}
}

func flattenSku(input *namespaces.Sku) []interface{} {
	if input == nil {
		return []interface{}{}
	}

	return []interface{}{map[string]interface{}{
		"name": string(input.Name),
	}}
}
