package formula

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// CompileRowLoss is [CompileLoss] without the penalty: the added terms that have x, and neither z nor y.
func CompileRowLoss(source string, weights int, extra []string) (*Loss, error) {
	return compileLoss(source, weights, extra, func(c *compiler, tree ast.Node, _ map[string]*node) *node {
		dropPenalty(&tree, []string{"z", "y"}, []string{"x"})
		return c.expression(tree)
	})
}

// dropPenalty takes the names that depend on the row, and those that depend on the weights.
func dropPenalty(tree *ast.Node, ofRow, ofWeights []string) {
	switch n := (*tree).(type) {
	case *ast.VariableDeclaratorNode:
		if hasAnyName(n.Value, ofRow) {
			ofRow = append(ofRow, n.Name)
		}
		if hasAnyName(n.Value, ofWeights) {
			ofWeights = append(ofWeights, n.Name)
		}
		dropPenalty(&n.Expr, ofRow, ofWeights)
		return
	case *ast.BinaryNode:
		if n.Operator == "+" || n.Operator == "-" {
			dropPenalty(&n.Left, ofRow, ofWeights)
			dropPenalty(&n.Right, ofRow, ofWeights)
			return
		}
	}
	if hasAnyName(*tree, ofWeights) && !hasAnyName(*tree, ofRow) {
		*tree = &ast.IntegerNode{}
	}
}

func hasAnyName(tree ast.Node, names []string) bool {
	return nil != ast.Find(tree, func(n ast.Node) bool {
		name, isName := n.(*ast.IdentifierNode)
		return isName && slices.Contains(names, name.Value)
	})
}

// CompileAccuracy gives a row 1 if a loss predicts its class, and otherwise 0. Of two classes it
// predicts the one that would have the lower loss, and low in a tie.
func CompileAccuracy(source string, weights int, extra []string, low, high float64) (*Loss, error) {
	return compileLoss(source, weights, extra, func(c *compiler, tree ast.Node, names map[string]*node) *node {
		dropPenalty(&tree, []string{"z", "y"}, []string{"x"})
		isHigh := c.apply(equal, names["y"], c.constant(high))
		lossOf := func(class float64) *node {
			names["y"] = c.constant(class)
			return c.expression(tree)
		}
		return c.apply(equal, isHigh, c.apply(less, lossOf(high), lossOf(low)))
	})
}
