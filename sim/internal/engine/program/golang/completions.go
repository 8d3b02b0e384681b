package golang

import (
	"reflect"
	"slices"
	"strings"
)

// Completion is a name that an editor can offer.
type Completion struct {
	Name   string `json:"name"`
	Detail string `json:"detail"` // its parameters, or its type
	Insert string `json:"insert"` // what to write for it
}

// batches are the client's methods that are named after no command.
var batches = []string{"Do", "Pipeline", "Pipelined", "TxPipeline", "TxPipelined"}

// Completions lists under "" the client's methods for some commands, which are in upper case and
// without spaces. Under the name of each struct that those take, it lists its fields.
func Completions(commands []string) map[string][]Completion {
	all := map[string][]Completion{}
	for method := range client.Methods() {
		sends := func(command string) bool { return strings.HasPrefix(strings.ToUpper(method.Name), command) }
		if !offersMethod("Client", method.Name) || !slices.ContainsFunc(commands, sends) && !slices.Contains(batches, method.Name) {
			continue
		}
		parameters := slices.Collect(method.Type.Ins())[1:]
		all[""] = append(all[""], completeCall(method.Name, parameters, method.Type.IsVariadic()))
		for _, parameter := range parameters {
			if args := argumentStruct(parameter); args != nil {
				all[args.Name()] = completeFields(args)
			}
		}
	}
	return all
}

func completeCall(name string, parameters []reflect.Type, variadic bool) Completion {
	var written []string
	for _, parameter := range parameters {
		written = append(written, typeName(parameter))
	}
	if last := len(written) - 1; variadic {
		written[last] = "..." + strings.TrimPrefix(written[last], "[]")
	}
	c := Completion{Name: name, Detail: "(" + strings.Join(written, ", ") + ")", Insert: name + "(ctx, "}
	switch {
	case len(parameters) == 0:
		c.Insert = name + "()"
	case len(parameters) == 1:
		c.Insert = name + "(ctx)"
	case argumentStruct(parameters[1]) != nil && parameters[1].Kind() != reflect.Slice:
		c.Insert += strings.Replace(written[1], "*", "&", 1) + "{"
	}
	return c
}

func typeName(t reflect.Type) string {
	return strings.NewReplacer("context.Context", "ctx", "interface {}", "any").Replace(t.String())
}

// argumentStruct returns the struct of go-redis's that a parameter is, points to or lists, or nil.
func argumentStruct(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t.PkgPath() != redisPath {
		return nil
	}
	return t
}

func completeFields(t reflect.Type) (fields []Completion) {
	for field := range t.Fields() {
		if field.IsExported() {
			fields = append(fields, Completion{Name: field.Name, Detail: typeName(field.Type), Insert: field.Name + ": "})
		}
	}
	return fields
}
