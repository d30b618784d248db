package handmade_test

import (
	"testing"

	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance/check"
)

type NamespaceKeyResource struct{ anyResource }

func TestAccNamespaceKey_basic(t *testing.T) {
	data := acceptance.BuildTestData(t, "azurerm_handmade_namespace_key", "test")
	r := NamespaceKeyResource{}

	data.ResourceTest(t, r, []acceptance.TestStep{
		{Config: r.basic(data), Check: check.That(data.ResourceName).ExistsInAzure(r)},
	})
}

func (NamespaceKeyResource) basic(data acceptance.TestData) string {
	return group(data) + `
resource "azurerm_handmade_namespace_key" "test" {
  namespace_id     = var.namespace_id
  key_vault_key_id = var.key_vault_key_id
}
`
}
