package client

import (
	"fmt"

	"github.com/hashicorp/go-azure-sdk/resource-manager/managedidentity/2023-01-31/managedidentities"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	ManagedIdentitiesClient *managedidentities.ManagedIdentitiesClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	managedIdentitiesClient, err := managedidentities.NewManagedIdentitiesClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building ManagedIdentitiesClient: %+v", err)
	}
	o.Configure(managedIdentitiesClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		ManagedIdentitiesClient: managedIdentitiesClient,
	}, nil
}
