export * from '#data-validation';
