//! Each way in which the SDK changes between versions, and what becomes of the code.

pub struct Case {
    pub name: &'static str,
    /// Replacements in the SDK's source.
    pub changes: &'static [(&'static str, &'static str)],
    /// Parts of the moved code.
    pub code: &'static [&'static str],
    /// A part of each line that is listed, and a part of what is said of it.
    pub listed: &'static [(&'static str, &'static str)],
    pub exit: i32,
}

const CLEAN: Case = Case { name: "", changes: &[], code: &[], listed: &[], exit: 0 };

pub const CASES: &[Case] = &[
    Case {
        name: "types, fields and constants are found under other names",
        changes: &[("Basket", "Hamper"), ("Size", "Volume"), ("Owner ", "OwnerID "), ("CartChange", "CartPatch")],
        code: &[
            "carts.CartPatch{Hamper: expandBasket(d)}",
            "func expandBasket(d Data) *carts.Hamper {",
            "payload.Properties.Volume = pointer.ToEnum[carts.Volume](",
            "string(carts.VolumeSmall)",
            "carts.PossibleValuesForVolume()",
            "model.Properties.OwnerID)",
        ],
        ..CLEAN
    },
    Case {
        name: "clients, methods and IDs are found by their requests",
        changes: &[
            ("CartsClient", "WagonsClient"),
            (") Create", ") WagonsPut"),
            (") Get", ") WagonsGet"),
            ("CartId", "WagonId"),
            ("CartID", "WagonID"),
            ("CartName", "WagonName"),
        ],
        code: &[
            "carts.NewWagonsClientWithBaseURI(",
            "client.WagonsPutThenPoll(",
            "carts.ParseWagonID(",
            "id.WagonName",
            "Trolleys.WagonsGet(ctx, carts.NewWagonID(\"test\"))",
        ],
        ..CLEAN
    },
    Case {
        name: "a new pointer is never followed while it is nil",
        changes: &[("Properties Details", "Properties *Details"), ("Owner  string", "Owner *string")],
        code: &[
            "} if payload.Properties == nil { payload.Properties = &carts.Details{} } payload.Properties.Owner = pointer.To(d.Get(\"owner\").(string)) payload.Properties.Size =",
            "pointer.From(pointer.From(model.Properties).Owner)",
        ],
        ..CLEAN
    },
    Case {
        name: "a check of a pointer that has gone asks for an empty string",
        changes: &[("Location   *string", "Location string"), ("Coupon *string", "Coupon string")],
        code: &[
            "Location: d.Get(\"location\").(string),",
            "payload.Properties.Coupon = coupon",
            "if cart.Location != \"\" { d.Set(\"location\", cart.Location) } d.Set(\"coupon_code\", cart.Properties.Coupon) }",
        ],
        ..CLEAN
    },
    Case {
        name: "strings become enums, and enums strings",
        changes: &[
            ("Size   *Size", "Size *string"),
            ("Colour  string", "Colour Colour"),
            ("type Wheels", "type Colour string\n\ntype Wheels"),
        ],
        code: &[
            "Colour: carts.Colour(d.Get(\"colour\").(string))",
            "\"size\": \"Small\"",
            "[]string{ \"Large\", \"Small\", }",
        ],
        ..CLEAN
    },
    Case {
        name: "an argument keeps its values and its default",
        changes: &[
            ("SizeSmall Size = \"Small\"", "SizeTiny Size = \"Tiny\""),
            ("WheelsFour Wheels = 4", "WheelsSix Wheels = 6"),
        ],
        code: &[
            "\"size\": []string{ string(carts.SizeLarge), \"Small\", },",
            "\"size\": \"Small\",",
            "int(carts.Wheels(4))",
        ],
        listed: &[
            (
                "[]string{",
                "adds no value to `size`, and takes none away. 2024-01-01 also has `Tiny`, and no longer lists `Small`",
            ),
            ("\"Small\"", "no longer lists `Small`, so Azure may refuse it"),
            ("Wheels(4)", "no longer lists `4`"),
        ],
        ..CLEAN
    },
    Case {
        name: "a struct that PATCH has its own of is converted",
        changes: &[(
            "*Basket `json:\"basket,omitempty\"` // of a PATCH\n}",
            "*NewBasket `json:\"basket,omitempty\"`\n}\n\ntype NewBasket struct {\n\tHandles *int64 `json:\"handles\"`\n\tHue *string `json:\"colour\"`\n}",
        )],
        code: &[
            "Basket: convertBasketToNewBasket(expandBasket(d))",
            "Handles: input.Handles, Hue: pointer.To(input.Colour),",
        ],
        ..CLEAN
    },
    Case {
        name: "a conversion that would drop an argument is not made",
        changes: &[(
            "*Basket `json:\"basket,omitempty\"` // of a PATCH\n}",
            "*NewBasket `json:\"basket,omitempty\"`\n}\n\ntype NewBasket struct {\n\tHandles *int64 `json:\"handles\"`\n}",
        )],
        code: &["carts.CartChange{Basket: expandBasket(d)}"],
        listed: &[("client.Update(", "a `*carts.Basket` stands where a `*carts.NewBasket` is needed")],
        exit: 1,
    },
    Case {
        name: "a removed field is listed with its argument",
        changes: &[
            ("Coupon *string `json:\"coupon,", "Coupons *string `json:\"coupons,"),
            ("Properties Details", "Properties *Details"),
        ],
        code: &["payload.Properties.Coupon = &coupon"],
        listed: &[
            ("= &coupon", "`coupon_code` can't be sent: users who set it would lose it. It may be `Coupons` now"),
            ("d.Set(\"coupon_code\"", "`coupon_code` can't be read back"),
        ],
        exit: 1,
    },
    Case {
        name: "a field of another kind is listed, though the compiler would let it pass",
        changes: &[("Owner  string", "Owner interface{}")],
        listed: &[("model.Properties.Owner", "the code for `owner` has to change"), ("Owner = ", "was a `string`")],
        exit: 1,
        ..CLEAN
    },
    Case {
        name: "a field that is newly required is listed",
        changes: &[("type Basket struct {", "type Basket struct {\n\tWeave string `json:\"weave\"`")],
        listed: &[("&carts.Basket{", "requires `weave`")],
        exit: 1,
        ..CLEAN
    },
    Case {
        name: "an operation that has become long-running is waited for, and the reverse",
        changes: &[(
            "CreateThenPoll(ctx context.Context, id CartId, input Cart)",
            "DeleteThenPoll(ctx context.Context, id CartId)",
        )],
        code: &[
            "if _, err := client.Create(ctx, idOf(d), payload); err",
            "if err := meta.Shop.Trolleys.DeleteThenPoll(ctx, idOf(d)); err",
        ],
        ..CLEAN
    },
    Case {
        name: "new options get their defaults, and a paged list gives its items",
        changes: &[
            ("id CartId) (result Get", "id CartId, options GetOperationOptions) (result Get"),
            (
                "type GetOp",
                "type GetOperationOptions struct{}\n\nfunc DefaultGetOperationOptions() GetOperationOptions {\n\treturn GetOperationOptions{}\n}\n\ntype GetOp",
            ),
            ("Model *CartList", "Model *[]Cart"),
        ],
        code: &[
            "Get(ctx, idOf(d), carts.DefaultGetOperationOptions())",
            "if history.Model != nil { for _, cart := range *history.Model {",
        ],
        ..CLEAN
    },
    Case {
        name: "a removed operation is listed",
        changes: &[("%s/history", "%s/receipts"), ("History", "Receipts")],
        listed: &[("Trolleys.History(", "has no GET of `history`")],
        exit: 1,
        ..CLEAN
    },
    Case {
        name: "an ID that is spelled anew needs a migration",
        changes: &[("/carts/%s", "/Carts/%s")],
        listed: &[("ParseCartID", "now has `Carts` for `carts`: IDs in states")],
        exit: 1,
        ..CLEAN
    },
];
