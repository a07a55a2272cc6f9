package rpcbench.agent;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

/** Asks a service whether it wants traffic, as Kubernetes does. */
record ReadinessProbe(String url) {
    private static final int LIMIT_MILLIS = 1000;

    boolean passes() {
        try {
            HttpURLConnection http = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
            http.setConnectTimeout(LIMIT_MILLIS);
            http.setReadTimeout(LIMIT_MILLIS);
            http.setInstanceFollowRedirects(false);
            try {
                int status = http.getResponseCode();
                return status >= HttpURLConnection.HTTP_OK && status < HttpURLConnection.HTTP_BAD_REQUEST;
            } finally {
                http.disconnect();
            }
        } catch (IOException notYet) {
            return false;
        }
    }
}
