package handmade_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/lang/response"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonids"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

// anyResource takes a resource to exist for as long as its group does.
type anyResource struct{}

func (anyResource) Exists(ctx context.Context, client *clients.Client, state *pluginsdk.InstanceState) (*bool, error) {
	parts := strings.Split(state.ID, "/")
	resp, err := client.Resources.ResourceGroupsClient.Get(ctx, commonids.NewResourceGroupID(parts[2], parts[4]))
	if err != nil && !response.WasNotFound(resp.HttpResponse) {
		return nil, err
	}
	return pointer.To(err == nil), nil
}

func group(data acceptance.TestData) string {
	return fmt.Sprintf(`
resource "azurerm_resource_group" "test" {
  name     = "group%d"
  location = "westeurope"
}
`, data.RandomInteger)
}

// TestAccRetrofittedKeys uses arguments that only the patches bring.
func TestAccRetrofittedKeys(t *testing.T) {
	data := acceptance.BuildTestData(t, "azurerm_handmade_account", "test")
	key := acceptance.BuildTestData(t, "azurerm_handmade_namespace_key", "test")
	config := func(accountKey string) string {
		return group(data) + fmt.Sprintf(keys, accountKey)
	}

	data.ResourceTest(t, anyResource{}, []acceptance.TestStep{
		{Config: config(accountKey)},
		data.ImportStep(),
		key.ImportStep(),
		{Config: config("")},
	})
}

const accountKey = `
  customer_managed_key {
    key_vault_key_id          = "https://held.vault.azure.net/keys/first"
    user_assigned_identity_id = azurerm_user_assigned_identity.test.id
  }
`

const keys = `
resource "azurerm_user_assigned_identity" "test" {
  name                = "user"
  resource_group_name = azurerm_resource_group.test.name
  location            = "westeurope"
}

resource "azurerm_handmade_account" "test" {
  resource_group_name = azurerm_resource_group.test.name

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.test.id]
  }
%s
}

resource "azurerm_eventhub_namespace" "test" {
  name                = "namespace"
  resource_group_name = azurerm_resource_group.test.name
  location            = "westeurope"

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.test.id]
  }
}

resource "azurerm_handmade_namespace_key" "test" {
  namespace_id              = azurerm_eventhub_namespace.test.id
  key_vault_key_id          = "https://held.vault.azure.net/keys/first"
  user_assigned_identity_id = azurerm_user_assigned_identity.test.id
}
`
