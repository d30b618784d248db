//! Gives an expression another type, as a maintainer would: by undoing a conversion rather than adding its opposite.

use super::{Rewrite, applied};
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::{Checked, Type};

pub const POINTER: &str = "github.com/hashicorp/go-azure-helpers/lang/pointer";

/// The value that an expression makes a pointer to: `&x`, `pointer.To(x)`, `utils.String(x)` and their kin.
pub fn pointed<'a>(checked: &Checked, node: Node<'a>) -> Option<Node<'a>> {
    if node.is("unary_expression") && node.text().starts_with('&') {
        return node.field("operand");
    }
    let (callee, argument) = applied(node)?;
    let function = callee.descendants().find_map(|node| checked.symbol(node))?;
    let makes_pointer = match function.package.as_str() {
        POINTER => matches!(&*function.name, "To" | "ToEnum" | "FromString" | "FromBool" | "FromInt64" | "FromFloat64"),
        package => {
            package.ends_with("/utils") && matches!(&*function.name, "String" | "Bool" | "Int32" | "Int64" | "Float")
        }
    };
    makes_pointer.then_some(argument)
}

impl<'a> Rewrite<'a> {
    /// For types that [`Rewrite::can_convert`] accepts. `from` is the node's type after the other edits to it.
    pub fn refit(&mut self, node: Node<'a>, from: &Type, to: &Type) {
        let (program, own) = (self.program, self.checked.type_of(node));
        if program.assignable(from, to) {
            return;
        }
        let is_address = node.is("unary_expression");
        if let (Type::Pointer(inner), Some(value)) = (from, pointed(self.checked, node))
            && (!to.is_pointer() || inner.is_pointer() || (program.class(inner).is_some() && !is_address))
        {
            self.unwrap(node, value);
            let value_type = self.checked.type_of(value);
            // `pointer.ToEnum` converts as well.
            let is_plain = matches!(value_type, Type::Untyped(_) | Type::Basic(_));
            return self.refit(value, if is_plain { value_type } else { inner }, to);
        }
        if let Type::Pointer(inner) = to
            && !from.is_pointer()
        {
            if node.is("composite_literal") && program.assignable(from, inner) {
                return self.wrap(node, "&", "");
            }
            if let Some(pointer) = node.field("operand").filter(|_| is_address && node.text().starts_with('*'))
                && program.assignable(from, inner)
            {
                return self.unwrap(node, pointer);
            }
            // `pointer.To` would give a constant its default type.
            let from = if let Type::Untyped(basic) = own { &Type::Basic(basic) } else { from };
            self.refit(node, from, inner);
            let to = self.qualified(POINTER, "To");
            return self.wrap(node, to + "(", ")");
        }
        if let Some((callee, value)) =
            applied(node).filter(|_| program.class(from).is_some() && program.class(to).is_some())
            && (callee.text() == own.to_string()
                || self.checked.symbol(callee).is_some_and(|it| Some(it) == own.symbol()))
            && program.class(self.checked.type_of(value)) == program.class(to)
        {
            let target = self.spell(to);
            return match self.checked.type_of(value) {
                Type::Basic(name) if *name == target => self.unwrap(node, value),
                _ => self.replace_range(callee.range(), target),
            };
        }
        let (before, after) = self.conversion(from, to);
        self.wrap(node, before, after);
    }
}
