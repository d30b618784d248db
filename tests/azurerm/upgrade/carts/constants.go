package carts

type Size string

const (
	SizeLarge Size = "Large"
	SizeSmall Size = "Small"
)

func PossibleValuesForSize() []string {
	return nil
}

type Wheels int64

const (
	WheelsFour Wheels = 4
)
