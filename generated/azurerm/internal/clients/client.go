// Package clients stands in for the provider's set of service clients. armsmith adds each service to it.
package clients

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
	"github.com/hashicorp/terraform-provider-azurerm/internal/features"
	authorization "github.com/hashicorp/terraform-provider-azurerm/internal/services/authorization/client"
	cdn "github.com/hashicorp/terraform-provider-azurerm/internal/services/cdn/client"
	containerservice "github.com/hashicorp/terraform-provider-azurerm/internal/services/containerservice/client"
	eventhub "github.com/hashicorp/terraform-provider-azurerm/internal/services/eventhub/client"
	keyvaultClient "github.com/hashicorp/terraform-provider-azurerm/internal/services/keyvault/client"
	managedidentity "github.com/hashicorp/terraform-provider-azurerm/internal/services/managedidentity/client"
	resources "github.com/hashicorp/terraform-provider-azurerm/internal/services/resources/client"
	storage "github.com/hashicorp/terraform-provider-azurerm/internal/services/storage/client"
)

type Client struct {
	Account          *ResourceManagerAccount
	Features         features.UserFeatures
	Cdn              *cdn.Client
	Eventhub         *eventhub.Client
	Keyvault         *keyvaultClient.Client
	Containerservice *containerservice.Client
	Resources        *resources.Client
	Authorization    *authorization.Client
	Storage          *storage.Client
	Managedidentity  *managedidentity.Client
}

func (client *Client) Build(ctx context.Context, o *common.ClientOptions) error {
	var err error

	if client.Cdn, err = cdn.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Cdn: %+v", err)
	}

	if client.Eventhub, err = eventhub.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Eventhub: %+v", err)
	}

	if client.Keyvault, err = keyvaultClient.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Keyvault: %+v", err)
	}

	if client.Containerservice, err = containerservice.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Containerservice: %+v", err)
	}

	if client.Resources, err = resources.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Resources: %+v", err)
	}

	if client.Authorization, err = authorization.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Authorization: %+v", err)
	}

	if client.Storage, err = storage.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Storage: %+v", err)
	}

	if client.Managedidentity, err = managedidentity.NewClient(o); err != nil {
		return fmt.Errorf("building clients for Managedidentity: %+v", err)
	}

	return err
}
