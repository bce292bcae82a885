apiVersion: v2
name: namespace
description: Empty on purpose. Installing it makes Helm create the namespace.
version: 1.0.0
