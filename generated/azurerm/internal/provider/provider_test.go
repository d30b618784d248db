package provider

import "testing"

func TestEverySchemaIsValid(t *testing.T) {
	provider := AzureProvider()
	if len(provider.ResourcesMap) == 0 {
		t.Fatal("no resource is registered")
	}

	if err := provider.InternalValidate(); err != nil {
		t.Fatal(err)
	}
}
