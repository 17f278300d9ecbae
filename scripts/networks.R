# Looking inside a network that nnet has trained. In yhat alone, predict(net, x, type = "hidden") is a short cut.

# The network as a list of layers. Each has a matrix of weights, with a column for each neuron and the biases in the
# first row, and an activation function.
as.neuralnetwork <- function(net) {
  inputs <- net$n[1]
  hidden <- net$n[2]
  into_hidden <- seq_len((inputs + 1) * hidden)
  if (length(net$wts) != length(into_hidden) + (hidden + 1) * net$n[3] || net$softmax) {
    stop("networks with skip-layer connections or softmax outputs are not supported")
  }
  is_linear <- net$nsunits < net$nunits
  list(
    hidden = list(weights = matrix(net$wts[into_hidden], inputs + 1), activation = plogis),
    output = list(weights = matrix(net$wts[-into_hidden], hidden + 1), activation = if (is_linear) identity else plogis)
  )
}

# The outputs of every layer, each a matrix with a row for each row of x.
CalculateNeuronOutputs <- function(network, x) {
  signal <- as.matrix(x)
  outputs <- list()
  for (name in names(network)) {
    layer <- network[[name]]
    signal <- layer$activation(cbind(1, signal) %*% layer$weights)
    outputs[[name]] <- signal
  }
  outputs
}
