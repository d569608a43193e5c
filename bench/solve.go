package main

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// option is something that can be chosen. Its score is fixed plus the weighted values.
type option struct {
	values []float64
	fixed  float64
}

func (o option) score(w []float64) float64 { return o.fixed + floats.Dot(o.values, w) }

// choice asks that one of right be chosen over all of wrong, by a softmax of their scores.
type choice struct {
	right, wrong []option
	share        float64
}

const (
	// shrinkage keeps weights small where the data says little.
	shrinkage = 2e-4
	// hopeless is the chance below which a choice stops pulling, so that wrong labels cannot bend the fit.
	hopeless = 0.005
)

// solve finds the weights under which the right options are most likely.
func solve(choices []choice, size int) ([]float64, error) {
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(w []float64) float64 { return lossOf(choices, w, make([]float64, size)) },
		Grad: func(gradient, w []float64) { lossOf(choices, w, gradient) },
	}, make([]float64, size), &optimize.Settings{GradientThreshold: 1e-5}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	return result.X, nil
}

// lossOf also fills in the gradient.
func lossOf(choices []choice, w, gradient []float64) float64 {
	loss := shrinkage * floats.Dot(w, w)
	floats.ScaleTo(gradient, 2*shrinkage, w)
	rightMean, wrongMean := make([]float64, len(w)), make([]float64, len(w))
	for _, c := range choices {
		chance := 1 / (1 + math.Exp(soften(c.wrong, w, wrongMean)-soften(c.right, w, rightMean)))
		loss -= c.share * math.Log(chance+hopeless)
		floats.Sub(wrongMean, rightMean)
		floats.AddScaled(gradient, c.share*chance*(1-chance)/(chance+hopeless), wrongMean)
	}
	return loss
}

// soften returns the log of the options' summed odds, and fills in their mean values under those odds.
func soften(options []option, w, mean []float64) float64 {
	clear(mean)
	if len(options) == 0 {
		return math.Inf(-1)
	}
	scores := make([]float64, len(options))
	for i, o := range options {
		scores[i] = o.score(w)
	}
	total := floats.LogSumExp(scores)
	for i, o := range options {
		floats.AddScaled(mean, math.Exp(scores[i]-total), o.values)
	}
	return total
}
