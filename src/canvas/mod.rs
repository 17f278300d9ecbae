//! The display list, page layout, axes and devices, with no R values.
