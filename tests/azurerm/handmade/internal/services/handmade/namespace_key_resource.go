package handmade

import (
	"context"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/keyvault"
	"github.com/hashicorp/go-azure-sdk/resource-manager/eventhub/2024-01-01/namespaces"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

func resourceNamespaceKey() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceNamespaceKeySet,
		Read:   resourceNamespaceKeyRead,
		Update: resourceNamespaceKeySet,
		Delete: schema.RemoveFromState,

		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},

		Schema: map[string]*pluginsdk.Schema{
			"namespace_id": {Type: pluginsdk.TypeString, Required: true, ForceNew: true},

			"key_vault_key_id": {Type: pluginsdk.TypeString, Required: true},
		},
	}
}

func resourceNamespaceKeySet(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Handmade.Namespaces
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	id, err := namespaces.ParseNamespaceID(d.Get("namespace_id").(string))
	if err != nil {
		return err
	}

	key, err := keyvault.ParseNestedItemID(d.Get("key_vault_key_id").(string), keyvault.VersionTypeVersionless, keyvault.NestedItemTypeKey)
	if err != nil {
		return err
	}

	current, err := client.Get(ctx, *id)
	if err != nil {
		return err
	}

	namespace := current.Model
	namespace.Properties.Encryption = &namespaces.Encryption{
		KeySource:          pointer.To(namespaces.KeySourceMicrosoftPointKeyVault),
		KeyVaultProperties: &[]namespaces.KeyVaultProperties{{KeyName: &key.Name, KeyVaultUri: &key.KeyVaultBaseURL}},
	}

	if err := client.CreateOrUpdateThenPoll(ctx, *id, *namespace); err != nil {
		return err
	}

	d.SetId(id.ID())
	return resourceNamespaceKeyRead(d, meta)
}

func resourceNamespaceKeyRead(d *pluginsdk.ResourceData, meta interface{}) error {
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

	d.Set("namespace_id", id.ID())
	for _, key := range *resp.Model.Properties.Encryption.KeyVaultProperties {
		d.Set("key_vault_key_id", *key.KeyVaultUri+"/keys/"+*key.KeyName)
	}

	return nil
}
