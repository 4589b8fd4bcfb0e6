package settings

import "slices"

// For returns only the inputs that a front takes.
func (in Inputs) For(front Front) Inputs {
	return in.where(func(field Field) bool { return field.TakenBy(front) })
}

// Only returns only the inputs with these names.
func (in Inputs) Only(names ...string) Inputs {
	return in.where(func(field Field) bool { return slices.Contains(names, field.Name) })
}

func (in Inputs) where(isKept func(Field) bool) Inputs {
	for _, field := range in.Fields() {
		if !isKept(field) {
			*field.Value = ""
		}
	}
	return in
}
