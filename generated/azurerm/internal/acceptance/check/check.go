// Package check stands in for the provider's test assertions.
package check

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
)

type Resource interface {
	Exists(context.Context, *clients.Client, *terraform.InstanceState) (*bool, error)
}

// That is a resource's address.
type That string

func (address That) ExistsInAzure(tested Resource) resource.TestCheckFunc {
	return address.existence(tested, true)
}

func (address That) DoesNotExistInAzure(tested Resource) resource.TestCheckFunc {
	return address.existence(tested, false)
}

// Attribute is one value in a resource's state.
type Attribute struct{ address, key string }

func (address That) Key(key string) Attribute {
	return Attribute{string(address), key}
}

func (a Attribute) MatchesOtherKey(other Attribute) resource.TestCheckFunc {
	return resource.TestCheckResourceAttrPair(a.address, a.key, other.address, other.key)
}

func (address That) existence(tested Resource, want bool) resource.TestCheckFunc {
	return func(state *terraform.State) error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()

		client, err := clients.Connect(ctx)
		if err != nil {
			return err
		}

		found, ok := state.RootModule().Resources[string(address)]
		if !ok {
			return fmt.Errorf("%s is not in the state", address)
		}

		exists, err := tested.Exists(ctx, client, found.Primary)
		if err == nil && *exists != want {
			return fmt.Errorf("%s exists: %t", address, *exists)
		}
		return err
	}
}
