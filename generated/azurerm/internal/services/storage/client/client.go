package client

import (
	"fmt"

	"github.com/hashicorp/go-azure-sdk/resource-manager/storage/2023-05-01/storageaccounts"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	StorageAccountsClient *storageaccounts.StorageAccountsClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	storageAccountsClient, err := storageaccounts.NewStorageAccountsClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building StorageAccountsClient: %+v", err)
	}
	o.Configure(storageAccountsClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		StorageAccountsClient: storageAccountsClient,
	}, nil
}
