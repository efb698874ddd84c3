#!/usr/bin/env node
import { loadProgram } from './program.js';

export const program = loadProgram(import.meta.dirname);
program.runCommand();
