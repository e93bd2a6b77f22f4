"""What runs in the user's interpreter. driftscope embeds these files, and sends them to each process.

serve has the protocol, and loader runs the user's file. A model (model, torch_model, jax_model) evaluates
that file plainly; objective picks the quickest way that gives the same answers, with the help of effects.
checks refuses a file whose gradients are not those of its loss, and optimizers runs a library's optimizer.
"""
