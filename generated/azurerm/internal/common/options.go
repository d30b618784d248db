// Package common stands in for what the provider hands to each service's client.
package common

import (
	"github.com/hashicorp/go-azure-sdk/sdk/auth"
	"github.com/hashicorp/go-azure-sdk/sdk/client"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
)

type Authorizers struct {
	ResourceManager auth.Authorizer
}

type ClientOptions struct {
	Authorizers *Authorizers
	Environment environments.Environment
}

func (ClientOptions) Configure(c client.BaseClient, authorizer auth.Authorizer) {
	c.SetAuthorizer(authorizer)
}
