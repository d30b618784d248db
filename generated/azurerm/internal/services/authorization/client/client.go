package client

import (
	"fmt"

	"github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2022-04-01/roleassignments"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	RoleAssignmentsClient *roleassignments.RoleAssignmentsClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	roleAssignmentsClient, err := roleassignments.NewRoleAssignmentsClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building RoleAssignmentsClient: %+v", err)
	}
	o.Configure(roleAssignmentsClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		RoleAssignmentsClient: roleAssignmentsClient,
	}, nil
}
