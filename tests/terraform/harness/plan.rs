use serde_json::Value;

/// A plan, as `terraform show -json` gives it.
#[derive(Debug)]
pub struct Plan(pub Value);

impl Plan {
    /// With `actions`, `before`, `after` and `after_unknown`.
    #[track_caller]
    pub fn change(&self, address: &str) -> &Value {
        let found = self.resources().find(|resource| resource["address"] == address);
        &found.unwrap_or_else(|| panic!("the plan has no {address}"))["change"]
    }

    /// Such as `["no-op"]`, `["update"]` or `["delete", "create"]`.
    #[track_caller]
    pub fn actions(&self, address: &str) -> Vec<String> {
        serde_json::from_value(self.change(address)["actions"].clone()).unwrap()
    }

    fn resources(&self) -> impl Iterator<Item = &Value> {
        self.0["resource_changes"].as_array().into_iter().flatten()
    }
}
