// Reads a JSON list of Go texts, and prints the tree of each, or null if it has none.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
)

func treeOf(text string) any {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "a.go", text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	ast.SortImports(files, file)
	var tree strings.Builder
	var write func(ast.Node) bool
	write = func(node ast.Node) bool {
		var detail any
		switch node := node.(type) {
		case nil:
			tree.WriteString(")")
			return false
		case *ast.ParenExpr:
			ast.Inspect(node.X, write)
			return false
		case *ast.EmptyStmt:
			return false
		case *ast.Ident:
			detail = node.Name
		case *ast.BasicLit:
			detail = node.Value
			if node.Kind != token.STRING && node.Kind != token.CHAR {
				detail = strings.ToLower(node.Value)
			}
		case *ast.BinaryExpr:
			detail = node.Op
		case *ast.UnaryExpr:
			detail = node.Op
		case *ast.AssignStmt:
			detail = fmt.Sprint(node.Tok, len(node.Lhs))
		case *ast.IncDecStmt:
			detail = node.Tok
		case *ast.BranchStmt:
			detail = node.Tok
		case *ast.GenDecl:
			detail = node.Tok
		case *ast.RangeStmt:
			detail = node.Tok
		case *ast.ChanType:
			detail = node.Dir
		case *ast.CallExpr:
			detail = node.Ellipsis.IsValid()
		case *ast.TypeSpec:
			detail = node.Assign.IsValid()
		case *ast.ValueSpec:
			detail = fmt.Sprint(len(node.Names), len(node.Values))
		case *ast.SliceExpr:
			detail = fmt.Sprint(node.Low != nil, node.High != nil, node.Slice3)
		case *ast.ForStmt:
			detail = fmt.Sprint(node.Init != nil, node.Post != nil)
		}
		fmt.Fprintf(&tree, "(%T %v", node, detail)
		return true
	}
	ast.Inspect(file, write)
	return tree.String()
}

func main() {
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		panic(err)
	}
	trees := []any{}
	for _, text := range texts {
		trees = append(trees, treeOf(text))
	}
	json.NewEncoder(os.Stdout).Encode(trees)
}
