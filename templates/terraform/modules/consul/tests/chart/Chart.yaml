apiVersion: v2
name: fixture
description: Stands in for a local chart in this module's tests.
version: 0.3.0
