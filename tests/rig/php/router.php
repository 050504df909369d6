<?php
// Does for `php -S` what Apache and WordPress's .htaccess do, and logs each request.

require __DIR__ . '/config.php';

function rig_log($target) {
    $line = (http_response_code() ?: 200) . " $target\n";
    file_put_contents(getenv('RIG_FOLDER') . '/requests.log', $line, FILE_APPEND | LOCK_EX);
}

$rig_path = explode('?', $_SERVER['REQUEST_URI'])[0];
if (is_file($_SERVER['DOCUMENT_ROOT'] . $rig_path) && !str_ends_with($rig_path, '.php')) {
    rig_log($_SERVER['REQUEST_URI']);
    return false;
}
register_shutdown_function('rig_log', $_SERVER['REQUEST_URI']);

// With plain permalinks WordPress writes no rewrite rules, so /robots.txt, /feed/ and /wp-json/ never reach it.
// Nor does anything outside its folder.
$rig_base = rig_setup('path');
$rig_is_routed = rig_setup('permalinks') === ''
    ? in_array($rig_path, ["$rig_base/", "$rig_base/index.php"])
    : str_starts_with("$rig_path/", "$rig_base/");
if (!$rig_is_routed) {
    http_response_code(404);
    exit('<!DOCTYPE html><title>404 Not Found</title><h1>Not Found</h1>');
}

$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = "$rig_base/index.php";
$_SERVER['SCRIPT_FILENAME'] = ABSPATH . 'index.php';
unset($_SERVER['PATH_INFO']);
define('WP_USE_THEMES', true);
require ABSPATH . 'wp-settings.php';
wp();
require ABSPATH . WPINC . '/template-loader.php';
