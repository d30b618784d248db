package client

import (
	"errors"

	"github.com/hashicorp/go-azure-sdk/resource-manager/cdn/2024-02-01/profiles"
	"github.com/hashicorp/go-azure-sdk/resource-manager/eventhub/2024-01-01/namespaces"
	"github.com/hashicorp/go-azure-sdk/resource-manager/storage/2023-05-01/storageaccounts"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	Accounts   *storageaccounts.StorageAccountsClient
	Namespaces *namespaces.NamespacesClient
	Profiles   *profiles.ProfilesClient
}

func NewClient(options *common.ClientOptions) (*Client, error) {
	api := options.Environment.ResourceManager
	accounts, accountsErr := storageaccounts.NewStorageAccountsClientWithBaseURI(api)
	hubs, hubsErr := namespaces.NewNamespacesClientWithBaseURI(api)
	edges, edgesErr := profiles.NewProfilesClientWithBaseURI(api)
	if err := errors.Join(accountsErr, hubsErr, edgesErr); err != nil {
		return nil, err
	}

	options.Configure(accounts.Client, options.Authorizers.ResourceManager)
	options.Configure(hubs.Client, options.Authorizers.ResourceManager)
	options.Configure(edges.Client, options.Authorizers.ResourceManager)

	return &Client{Accounts: accounts, Namespaces: hubs, Profiles: edges}, nil
}
