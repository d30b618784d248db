//! The catalogue. Each file holds one rule: its explanation, its check and its test.

mod argument_name_taken;
mod bodies_disagree;
mod boolean_as_string;
mod broken_reference;
mod contradicted_by_fact;
mod contradictory_type;
mod create_only_contradicted;
mod create_only_envelope;
mod default_not_in_enum;
mod definition_name_clash;
mod discriminator_not_a_property;
mod discriminator_value_without_base;
mod discriminator_value_without_subtype;
mod discriminator_without_subtypes;
mod doubled_envelope;
mod dropped_field;
mod duplicate_discriminator_value;
mod duplicate_operation_id;
mod enum_name_clash;
mod enum_value_type_mismatch;
mod enum_values_collide;
mod example_reveals_feature;
mod example_unknown_property;
mod example_unknown_value;
mod example_wrong_type;
mod feature_dropped;
mod feature_only_in_preview;
mod feature_without_block;
mod float_enum;
mod free_form_object;
mod identity_ids_without_kind;
mod identity_kinds_unknown;
mod identity_lacks_user_assigned_ids;
mod identity_nonstandard;
mod implicit_discriminator_value;
mod inheritance_cycle;
mod key_identity_not_assignable;
mod key_switch_unclear;
mod key_without_identity_field;
mod long_running_not_flagged;
mod long_running_without_status;
mod look_around_in_pattern;
mod missing_delete;
mod missing_enum;
mod missing_get;
mod missing_status_code;
mod never_read_back;
mod operation_tag_mismatch;
mod other_path;
mod output_not_read_only;
mod patch_lacks_property;
mod path_parameter_differs_by_verb;
mod path_spelled_differently;
mod prelude;
mod properties_differ_by_case;
mod put_without_body;
mod raw_json;
mod reply_reveals_feature;
mod reply_unknown_property;
mod reply_unknown_value;
mod reply_wrong_type;
mod required_and_read_only;
mod required_but_not_needed;
mod required_not_defined;
mod reserved_package_name;
mod undecided_feature;
mod unmarked_secret;
mod unnamed_enum;
mod unnamed_enum_collision;
mod unreadable_example;
mod unreadable_file;
mod unreadable_keyword;
mod untyped_tags;
mod unusable_operation;
mod version_differs_from_folder;

use super::Rule;

/// Sorted by name.
pub static RULES: &[&Rule] = &[
    &argument_name_taken::RULE,
    &bodies_disagree::RULE,
    &boolean_as_string::RULE,
    &broken_reference::RULE,
    &contradicted_by_fact::RULE,
    &contradictory_type::RULE,
    &create_only_contradicted::RULE,
    &create_only_envelope::RULE,
    &default_not_in_enum::RULE,
    &definition_name_clash::RULE,
    &discriminator_not_a_property::RULE,
    &discriminator_value_without_base::RULE,
    &discriminator_value_without_subtype::RULE,
    &discriminator_without_subtypes::RULE,
    &doubled_envelope::RULE,
    &dropped_field::RULE,
    &duplicate_discriminator_value::RULE,
    &duplicate_operation_id::RULE,
    &enum_name_clash::RULE,
    &enum_value_type_mismatch::RULE,
    &enum_values_collide::RULE,
    &example_reveals_feature::RULE,
    &example_unknown_property::RULE,
    &example_unknown_value::RULE,
    &example_wrong_type::RULE,
    &feature_dropped::RULE,
    &feature_only_in_preview::RULE,
    &feature_without_block::RULE,
    &float_enum::RULE,
    &free_form_object::RULE,
    &identity_ids_without_kind::RULE,
    &identity_kinds_unknown::RULE,
    &identity_lacks_user_assigned_ids::RULE,
    &identity_nonstandard::RULE,
    &implicit_discriminator_value::RULE,
    &inheritance_cycle::RULE,
    &key_identity_not_assignable::RULE,
    &key_switch_unclear::RULE,
    &key_without_identity_field::RULE,
    &long_running_not_flagged::RULE,
    &long_running_without_status::RULE,
    &look_around_in_pattern::RULE,
    &missing_delete::RULE,
    &missing_enum::RULE,
    &missing_get::RULE,
    &missing_status_code::RULE,
    &never_read_back::RULE,
    &operation_tag_mismatch::RULE,
    &other_path::RULE,
    &output_not_read_only::RULE,
    &patch_lacks_property::RULE,
    &path_parameter_differs_by_verb::RULE,
    &path_spelled_differently::RULE,
    &properties_differ_by_case::RULE,
    &put_without_body::RULE,
    &raw_json::RULE,
    &reply_reveals_feature::RULE,
    &reply_unknown_property::RULE,
    &reply_unknown_value::RULE,
    &reply_wrong_type::RULE,
    &required_and_read_only::RULE,
    &required_but_not_needed::RULE,
    &required_not_defined::RULE,
    &reserved_package_name::RULE,
    &undecided_feature::RULE,
    &unmarked_secret::RULE,
    &unnamed_enum::RULE,
    &unnamed_enum_collision::RULE,
    &unreadable_example::RULE,
    &unreadable_file::RULE,
    &unreadable_keyword::RULE,
    &untyped_tags::RULE,
    &unusable_operation::RULE,
    &version_differs_from_folder::RULE,
];
