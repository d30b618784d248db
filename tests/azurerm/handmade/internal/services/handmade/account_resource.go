package handmade

import (
	"context"
	"time"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonids"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonschema"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/identity"
	"github.com/hashicorp/go-azure-sdk/resource-manager/storage/2023-05-01/storageaccounts"
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

type AccountResource struct{}

type AccountModel struct {
	Group    string                         `tfschema:"resource_group_name"`
	Identity []identity.ModelSystemAssigned `tfschema:"identity"`
}

func (AccountResource) ResourceType() string {
	return "azurerm_handmade_account"
}

func (AccountResource) ModelObject() interface{} {
	return &AccountModel{}
}

func (AccountResource) IDValidationFunc() pluginsdk.SchemaValidateFunc {
	return commonids.ValidateStorageAccountID
}

func (AccountResource) Arguments() map[string]*pluginsdk.Schema {
	return map[string]*pluginsdk.Schema{
		"resource_group_name": commonschema.ResourceGroupName(),

		"identity": commonschema.SystemAssignedIdentityRequired(),
	}
}

func (AccountResource) Attributes() map[string]*pluginsdk.Schema {
	return nil
}

func (r AccountResource) Create() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			client := metadata.Client.Handmade.Accounts

			var config AccountModel
			if err := metadata.Decode(&config); err != nil {
				return err
			}

			id := commonids.NewStorageAccountID(metadata.Client.Account.SubscriptionId, config.Group, "account")
			account := storageaccounts.StorageAccountCreateParameters{
				Identity: expandSystemIdentity(config.Identity),
				Kind:     storageaccounts.KindStorageVTwo,
				Location: "westeurope",
				Sku:      storageaccounts.Sku{Name: storageaccounts.SkuNameStandardLRS},
			}

			if err := client.CreateThenPoll(ctx, id, account); err != nil {
				return err
			}

			metadata.SetID(id)
			return nil
		},
	}
}

func (r AccountResource) Read() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			client := metadata.Client.Handmade.Accounts

			id, err := commonids.ParseStorageAccountID(metadata.ResourceData.Id())
			if err != nil {
				return err
			}

			resp, err := client.GetProperties(ctx, *id, storageaccounts.DefaultGetPropertiesOperationOptions())
			if err != nil {
				return err
			}

			state := AccountModel{Group: id.ResourceGroupName}
			if model := resp.Model; model != nil {
				assigned := flattenSystemIdentity(model.Identity)
				state.Identity = assigned
			}

			return metadata.Encode(&state)
		},
	}
}

func (r AccountResource) Update() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			client := metadata.Client.Handmade.Accounts

			id, err := commonids.ParseStorageAccountID(metadata.ResourceData.Id())
			if err != nil {
				return err
			}

			var config AccountModel
			if err := metadata.Decode(&config); err != nil {
				return err
			}

			var changes storageaccounts.StorageAccountUpdateParameters
			if metadata.ResourceData.HasChange("identity") {
				changes.Identity = expandSystemIdentity(config.Identity)
			}

			_, err = client.Update(ctx, *id, changes)
			return err
		},
	}
}

func (r AccountResource) Delete() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			client := metadata.Client.Handmade.Accounts

			id, err := commonids.ParseStorageAccountID(metadata.ResourceData.Id())
			if err != nil {
				return err
			}

			_, err = client.Delete(ctx, *id)
			return err
		},
	}
}

// expandSystemIdentity ignores its input, which can only be the system's identity.
func expandSystemIdentity([]identity.ModelSystemAssigned) *identity.LegacySystemAndUserAssignedMap {
	return &identity.LegacySystemAndUserAssignedMap{Type: identity.TypeSystemAssigned}
}

func flattenSystemIdentity(input *identity.LegacySystemAndUserAssignedMap) []identity.ModelSystemAssigned {
	return []identity.ModelSystemAssigned{{Type: input.Type, PrincipalId: input.PrincipalId, TenantId: input.TenantId}}
}
