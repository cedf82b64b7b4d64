from importlib import import_module

Migration = import_module("addon.first.0001_initial").Migration
