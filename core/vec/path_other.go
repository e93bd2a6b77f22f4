//go:build !(amd64 || arm64) || purego

package vec

func paths() []path { return []path{portable} }

// These leave every element to their callers' loops.

func addRows(_, _, _ []float64) int                                  { return 0 }
func subRows(_, _, _ []float64) int                                  { return 0 }
func mulRows(_, _, _ []float64) int                                  { return 0 }
func scaleRows(_, _ []float64, _ *[8]float64, _ int) int             { return 0 }
func addScaledRows(_, _, _ []float64, _ *[8]float64, _ int) int      { return 0 }
func opRows(_ Op, _, _, _, _ []float64) int                          { return 0 }
func adamRows(_, _, _, _ []float64, _, _, _, _, _, _, _ float64) int { return 0 }
func logisticRows(_, _, _ []float64) int                             { return 0 }
func sinRows(_, _ []float64) int                                     { return 0 }
func tanhRows(_, _ []float64) int                                    { return 0 }
func addSinesRows(_, _, _, _ []float64, _ *[8]float64, _ int) int    { return 0 }

// These are not called on the portable path.

const errNoAssembly = "vec: no assembly in this build"

func squaredNormsRows([]float64, *[8]float64, int)                       { panic(errNoAssembly) }
func squaredDistancesRows(_, _ []float64, _ *[8]float64, _ int)          { panic(errNoAssembly) }
func sumsRows([]float64, *[8]float64, int)                               { panic(errNoAssembly) }
func normalsRows([]float64, int, *uint64, uint64)                        { panic(errNoAssembly) }
func uniformsRows([]float64, int, *uint64, uint64, float64)              { panic(errNoAssembly) }
func powersOfTwoRows([]float64, int, *uint64, uint64)                    { panic(errNoAssembly) }
func studentsRows(_ []float64, _ int, _ *uint64, _ uint64, _, _ float64) { panic(errNoAssembly) }
func denseDots(_, _, _ []float64, _ int)                                 { panic(errNoAssembly) }
func denseAdds(_, _, _ []float64, _ int)                                 { panic(errNoAssembly) }
func denseBlend(_, _, _, _ []float64, _, _ *[8]float64)                  { panic(errNoAssembly) }
func interleaveRows(_, _ []float64, _ *[8]int32, _ int)                  { panic(errNoAssembly) }
func oneHotDots(_, _ []float64, _ []int32, _ []uint16, _ int)            { panic(errNoAssembly) }
func oneHotAdds(_, _ []float64, _ []int32, _ []uint16, _ int)            { panic(errNoAssembly) }
func subScaledRows(_, _, _ []float64, _ *[8]float64)                     { panic(errNoAssembly) }
func blendRows(_, _, _ []float64, _, _ *[8]float64)                      { panic(errNoAssembly) }
func shortenRow(_, _, _ *[8]float64, _, _ float64)                       { panic(errNoAssembly) }
func productRows(_, _, _ []float64, _, _ int)                            { panic(errNoAssembly) }
func stripProduct(_, _, _ []float64, _, _ int)                           { panic(errNoAssembly) }
func backProductRows(_, _, _ []float64)                                  { panic(errNoAssembly) }
func residualsRows(_, _ []float64)                                       { panic(errNoAssembly) }
func slopesRows(_, _ []float64)                                          { panic(errNoAssembly) }

func sparseDotsRows(_, _ []float64, _ []int32, _ []int, _ []int32, _ []float64, _ int) {
	panic(errNoAssembly)
}
func sparseAddsRows(_, _ []float64, _ []int32, _ []int, _ []int32, _ []float64, _ int) {
	panic(errNoAssembly)
}
func sparseDots(_, _ []float64, _ []int32, _ []int, _ []int32, _ []float64, _ int) {
	panic(errNoAssembly)
}
func sparseAdds(_, _ []float64, _ []int32, _ []int, _ []int32, _ []float64, _ int) {
	panic(errNoAssembly)
}
