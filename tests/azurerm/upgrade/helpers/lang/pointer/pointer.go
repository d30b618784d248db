package pointer

func To[T any](input T) *T {
	return &input
}

func From[T any](input *T) (output T) {
	if input != nil {
		output = *input
	}
	return output
}

func ToEnum[T ~string](input string) *T {
	return To(T(input))
}
