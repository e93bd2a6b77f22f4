package main

import "github.com/mmcloughlin/avo/reg"

// This file repeats ../adam.go operation by operation.

func adamKernel() {
	const signature = "func(out, first, second, fresh []float64, beta1, mix1, beta2, mix2, weight1, weight2, epsilon float64) int"
	kernel("adamRows", signature, "updates Adam's moments, and sets out to its direction.", func(s isa, i reg.Register) {
		s.rowsAtOnce = 1 // the divider is the limit
		out, first, second, fresh := element("out", i), element("first", i), element("second", i), element("fresh", i)
		eachRow(s, i, func(g group) {
			rate := func(name string) value { return g.broadcast(parameter(name)) }
			v := g.load(fresh)
			m := rate("beta1").mul(g.load(first)).add(rate("mix1").mul(v))
			u := rate("beta2").mul(g.load(second)).add(rate("mix2").mul(v).mul(v))
			m.store(first)
			u.store(second)
			m.div(rate("weight1")).div(u.div(rate("weight2")).sqrt().add(rate("epsilon"))).store(out)
		})
	})
}
