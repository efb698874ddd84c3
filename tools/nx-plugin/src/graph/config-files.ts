export const ROOT_FILES = ['datapatchbay.yaml', 'datapatchbay.yml'];
export const PRODUCT_FILES = ['dataproduct.yaml', 'dataproduct.yml'];
/** The files in which users name projects of their own. */
export const USER_PROJECT_FILES = ['project.json', 'package.json'];
