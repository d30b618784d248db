package client

import (
	"fmt"

	"github.com/hashicorp/go-azure-sdk/resource-manager/keyvault/2023-07-01/vaults"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	VaultsClient *vaults.VaultsClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	vaultsClient, err := vaults.NewVaultsClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building VaultsClient: %+v", err)
	}
	o.Configure(vaultsClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		VaultsClient: vaultsClient,
	}, nil
}
