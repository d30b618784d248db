//! The requests that list the resources of a type.

use super::{ResourcePlan, parameters};
use crate::spec::model::{Api, Method, Operation, Segment, Shape, path_shape};

const GROUP: &str = "/resourceGroups/{resource_group_name}";

impl ResourcePlan {
    /// The paths whose GET lists them, as templates that follow the parent's ID. The narrowest is first.
    pub fn lists(&self) -> Vec<String> {
        // There is only one of what has a fixed name.
        let Some(collection) = self.id.own.strip_suffix("/{name}").filter(|path| !path.is_empty()) else {
            return Vec::new();
        };
        // An item's read has a version after its name.
        let operation = self.operations.delete.as_ref().filter(|_| self.item.is_some());
        let Some((_, segments)) = operation.unwrap_or(&self.operations.read).path.segments.split_last() else {
            return Vec::new();
        };
        let offered = self.api.operations.iter().filter(|operation| is_list(&self.api, operation));
        let offered: Vec<String> = offered.map(|operation| path_shape(&operation.path.segments)).collect();
        let is_offered = |segments: &[Segment]| offered.contains(&path_shape(segments));

        // What applies to any scope often has a list for each kind of scope.
        let in_any_scope = self.id.parent.starts_with("/{+") && self.id.parent.matches('/').count() == 1;
        let in_some_scope = || offered.iter().any(|shape| shape.ends_with(&path_shape(&segments[1..])));
        let own = (is_offered(segments) || in_any_scope && in_some_scope()).then(|| collection.to_owned());
        let in_group = self.id.parent.is_empty() && collection.contains(GROUP) && segments.len() > 4;
        let in_subscription = in_group && is_offered(&[&segments[..2], &segments[4..]].concat());
        own.into_iter().chain(in_subscription.then(|| collection.replacen(GROUP, "", 1))).collect()
    }
}

fn is_list(api: &Api, operation: &Operation) -> bool {
    let is_array = |schema| matches!(api[schema].shape, Shape::Array(_));
    let has_list = |reply| is_array(reply) || api[reply].properties().iter().any(|member| is_array(member.schema));
    operation.method == Method::Get
        && operation.path.query.is_none()
        && operation.success_schema().is_some_and(has_list)
        && parameters::fixed(api, operation).is_ok_and(|required| required.is_empty())
}
