package client

import (
	"fmt"

	"github.com/hashicorp/go-azure-sdk/resource-manager/containerservice/2025-10-01/managedclusters"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	ManagedClustersClient *managedclusters.ManagedClustersClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	managedClustersClient, err := managedclusters.NewManagedClustersClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building ManagedClustersClient: %+v", err)
	}
	o.Configure(managedClustersClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		ManagedClustersClient: managedClustersClient,
	}, nil
}
