package handmade_test

import (
	"testing"

	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance/check"
)

type ProfileResource struct{ anyResource }

func TestAccProfile_basic(t *testing.T) {
	data := acceptance.BuildTestData(t, "azurerm_handmade_profile", "test")
	r := ProfileResource{}

	data.ResourceTest(t, r, []acceptance.TestStep{
		{Config: r.basic(data), Check: check.That(data.ResourceName).ExistsInAzure(r)},
	})
}

func (ProfileResource) basic(data acceptance.TestData) string {
	return group(data) + `
resource "azurerm_handmade_profile" "test" {
  resource_group_name = azurerm_resource_group.test.name
}
`
}
