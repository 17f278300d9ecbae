//! Multivariate analysis: components, distances and clusters.

mod component_plots;
mod covariance;
mod dendrogram;
mod dendrogram_plot;
mod distances;
mod factanal;
mod heatmap;
mod hierarchy;
mod k_means;
mod loadings;
mod observations;
mod prcomp;
mod princomp;
mod scaling;
mod tree_plots;
