package handmade

import (
	"context"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonschema"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/tags"
	"github.com/hashicorp/go-azure-sdk/resource-manager/cdn/2024-02-01/profiles"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

func resourceProfile() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceProfileCreate,
		Read:   resourceProfileRead,
		Update: resourceProfileUpdate,
		Delete: resourceProfileDelete,

		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},

		Schema: map[string]*pluginsdk.Schema{
			"resource_group_name": commonschema.ResourceGroupName(),

			"tags": commonschema.Tags(),
		},
	}
}

func resourceProfileCreate(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Handmade.Profiles
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id := profiles.NewProfileID(meta.(*clients.Client).Account.SubscriptionId, d.Get("resource_group_name").(string), "edge")
	payload := profiles.Profile{
		Location: "global",
		Sku:      profiles.Sku{Name: pointer.To(profiles.SkuNamePremiumAzureFrontDoor)},
		Tags:     tags.Expand(d.Get("tags").(map[string]interface{})),
	}
	if err := client.CreateThenPoll(ctx, id, payload); err != nil {
		return err
	}

	d.SetId(id.ID())
	return resourceProfileRead(d, meta)
}

func resourceProfileRead(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Handmade.Profiles
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id, err := profiles.ParseProfileID(d.Id())
	if err != nil {
		return err
	}

	resp, err := client.Get(ctx, *id)
	if err != nil {
		return err
	}

	d.Set("resource_group_name", id.ResourceGroupName)

	if model := resp.Model; model != nil {
		return tags.FlattenAndSet(d, model.Tags)
	}

	return nil
}

func resourceProfileUpdate(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Handmade.Profiles
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id, err := profiles.ParseProfileID(d.Id())
	if err != nil {
		return err
	}

	if d.HasChange("tags") {
		changes := profiles.ProfileUpdateParameters{Tags: tags.Expand(d.Get("tags").(map[string]interface{}))}

		if err := client.UpdateThenPoll(ctx, *id, changes); err != nil {
			return err
		}
	}

	return resourceProfileRead(d, meta)
}

func resourceProfileDelete(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Handmade.Profiles
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id, err := profiles.ParseProfileID(d.Id())
	if err != nil {
		return err
	}

	return client.DeleteThenPoll(ctx, *id)
}
