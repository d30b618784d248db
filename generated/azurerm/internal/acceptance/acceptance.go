// Package acceptance stands in for the provider's test harness. With TF_ACC set, tests run against the emulator.
package acceptance

import (
	"math/rand/v2"
	"os"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/acctest"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance/check"
	"github.com/hashicorp/terraform-provider-azurerm/internal/provider/framework"
)

type TestStep = resource.TestStep

var ComposeTestCheckFunc = resource.ComposeTestCheckFunc

type TestData struct {
	Locations     struct{ Primary string }
	RandomInteger int
	RandomString  string
	ResourceName  string
	Subscriptions struct{ Primary string }
}

func BuildTestData(_ *testing.T, resourceType string, label string) TestData {
	data := TestData{
		RandomInteger: rand.IntN(1e9),
		RandomString:  acctest.RandString(5),
		ResourceName:  resourceType + "." + label,
	}
	data.Locations.Primary = "westeurope"
	data.Subscriptions.Primary = os.Getenv("ARM_SUBSCRIPTION_ID")
	return data
}

func (d TestData) ResourceTest(t *testing.T, tested check.Resource, steps []TestStep) {
	run(t, check.That(d.ResourceName).DoesNotExistInAzure(tested), steps)
}

func (TestData) ResourceTestSkipCheckDestroyed(t *testing.T, steps []TestStep) {
	run(t, nil, steps)
}

func (TestData) DataSourceTest(t *testing.T, steps []TestStep) {
	run(t, nil, steps)
}

func (TestData) ResourceIdentityTest(t *testing.T, steps []TestStep, _ bool) {
	run(t, nil, steps)
}

func run(t *testing.T, destroyed resource.TestCheckFunc, steps []TestStep) {
	resource.ParallelTest(t, resource.TestCase{
		CheckDestroy:             destroyed,
		ProtoV5ProviderFactories: framework.ProtoV5ProviderFactoriesInit(t.Context(), "azurerm"),
		Steps:                    steps,
	})
}

func (d TestData) ImportStep(ignore ...string) TestStep {
	return TestStep{ResourceName: d.ResourceName, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: ignore}
}

func (d TestData) ImportBlockWithIDStep(changes bool) TestStep {
	return TestStep{ResourceName: d.ResourceName, ImportState: true, ImportStateKind: resource.ImportBlockWithID, ExpectNonEmptyPlan: changes}
}

func (d TestData) ImportBlockWithResourceIdentityStep(changes bool) TestStep {
	step := d.ImportBlockWithIDStep(changes)
	step.ImportStateKind = resource.ImportBlockWithResourceIdentity
	return step
}

func (d TestData) RequiresImportErrorStep(config func(TestData) string) TestStep {
	return TestStep{Config: config(d), ExpectError: regexp.MustCompile(`exists:\s+import\s+it`)}
}
